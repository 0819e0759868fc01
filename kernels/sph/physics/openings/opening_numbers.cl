// For the calcs.
DEFINE_OPENING_PLACE(place_at_opening, CONSTANTS_SPACE)

#define NUMBERS_OF(opening) (around->constants + FIRST_OPENING_NUMBER + (opening)*OPENING_NUMBERS)
