// For the calcs.
DEFINE_OPENING_PLACE(place_at_opening, CONSTANTS_SPACE)

#define NUMBERS_OF(opening) (around->constants + FIRST_OPENING_NUMBER + (opening)*OPENING_NUMBERS)
#define TABLE_VALUE(numbers) fma((numbers)[OPENING_TABLE + 1], k->elapsed, (numbers)[OPENING_TABLE])
