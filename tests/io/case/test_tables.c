// Nothing in a table is misread in silence, by any of those that read one.
#include "engine/case/particle_table.h"
#include "io/case/sweep/plan.h"
#include "io/csv/particle_csv.h"
#include "io/formats/index_table.h"
#include "tests/support/geometry_files.h"

#define PARTVTK_PREAMBLE "TimeStep [s];Np;Nbound;Nfixed;Nmoving;Nfloat;Nfluid\n0.5;4;2;1;0;1;2\n\n"

static const char listed[] = "sph.fluids={drop: {material: water, particles: a.csv}}";
static const char moved[] = "sph.bodies={gate: {box: {min: [0.8, 0], max: [0.9, 0.5]}, motion: "
                            "{displacement: [0, {file: a.csv, column: lift}]}}}";

static void check_two_particles(const char *text, const char *override, const char *table,
                                const double positions[2][3], const double velocity[3]) {
    wm_case *description = require_case_with(text, override, text_file("a.csv", table));
    const wm_particle_table *found = description->sph->fluids[0].particles;
    bool is_right = found->count == 2 && found->velocities;
    for (int axis = 0; is_right && axis < 3; axis++)
        is_right = found->positions[0][axis] == positions[0][axis] &&
                   found->positions[1][axis] == positions[1][axis] &&
                   found->velocities[1][axis] == velocity[axis];
    record_check(is_right, __FILE__, __LINE__, "%s", table);
    wm_case_free(description);
}

static const double plane[2][3] = {{0.1, 0.2, 0}, {0.3, 0.4, 0}}, plane_velocity[3] = {1, -2, 0};

static void particles_of_other_programs_are_read(void) {
    static const char *const tables[] = {
        "x,y,vel_x,vel_y\n0.1,0.2,0,0\n0.3,0.4,1,-2\n",
        ",X Coordinate,Y Coordinate,x-velocity,y-velocity,\n0,0.1,0.2,0,0,\n1,0.3,0.4,1,-2,\n",
        "# x,y,u,v\n# a note\n0.1,0.2,0,0\n#0.5,0.5,0,0\n0.3,0.4,1,-2\n",
        "id,x,y,u,v\n\"#1\",0.1,0.2,0,0\n##2,0.5,0.5,0,0\n# a note, too\n\"# 3\",0.3,0.4,1,-2\n",
        "time,x,y,id,velocity_x,velocity_y,pressure,viscosity\n0.5,0.1,0.2,7,0,0,9,1\n0.5,0.3,0.4,8,1,-2,9,"
        "1\n",
        // ParaView's Save Data, and the export of its spreadsheet.
        "\"TimeStep\",\"Time\",\"velocity:0\",\"velocity:1\",\"velocity:2\",\"vtkOriginalPointIds\",\"Points:"
        "0\",\"Points:1\",\"Points:2\"\n"
        "3,0.5,0,0,0,7,0.1,0.2,0\n3,0.5,1,-2,0,9,0.3,0.4,0\n",
        "Block Name,Point ID,Points_0,Points_1,Points_2,Points_Magnitude,U_0,U_1,U_2,U_Magnitude\n"
        "drop,0,0.1,0.2,0,0.22,0,0,0,0\ndrop,1,0.3,0.4,0,0.5,1,-2,0,2.2\n",
        // DualSPHysics' PartVTK, and its VTK files through ParaView.
        PARTVTK_PREAMBLE
        "Pos.x [m];Pos.y [m];Pos.z [m];Zone;Idp;Vel.x [m/s];Vel.y [m/s];Vel.z [m/s];Rhop [kg/m^3];Mass "
        "[kg];Ace.x [m/s^2];Type;Mk;\n"
        " -5.0000000E+00;  1.0000000E-01; -5.0000000E+00;0;0;0;0;0;  1.0000000E+03;0.7;0;0;10;\n"
        "  5.0000000E-01;  1.0000000E-01;  5.0000000E-01;0;1;0;0;0;  1.0000000E+03;0.3;0;2;11;\n"
        "  1.0000000E-01;  1.0000000E-01;  2.0000000E-01;0;2;0;0;0;  1.0010000E+03;0.624;0;3;1;\n"
        "  3.0000000E-01;  1.0000000E-01;  4.0000000E-01;0;3;1;0;-2;  1.0010000E+03;0.624;0;3;1;\n",
        "\"Idp\",\"Vel:0\",\"Vel:1\",\"Vel:2\",\"Rhop\",\"Type\",\"Points:0\",\"Points:1\",\"Points:2\"\n"
        "0,0,0,0,1000,1,0.5,0,0.5\n1,0,0,0,1000,3,0.1,0,0.2\n2,1,0,-2,1000,3,0.3,0,0.4\n"};
    for (size_t index = 0; index < WM_COUNT(tables); index++)
        check_two_particles(plane_case, listed, tables[index], plane, plane_velocity);
    check_two_particles(solid_case, listed,
                        "TimeStep [s],Np,Nbound,Nfixed,Nmoving,Nfloat,Nfluid\n0,2,0,0,0,0,2\n\n"
                        "Pos.x [m],Pos.y [m],Pos.z [m],Idp,Vel.x [m/s],Vel.y [m/s],Vel.z "
                        "[m/s],\n0.1,0.5,0.2,8,0,0,0,\n0.3,0.5,0.4,9,1,2,3,\n",
                        (const double[2][3]){{0.1, 0.5, 0.2}, {0.3, 0.5, 0.4}}, (double[]){1, 2, 3});
    check_two_particles(
        plane_case,
        "sph.fluids={drop: {material: water, particles: {file: a.csv, ignore: [Colour, spin, p]}}}",
        "x,y,u,v,colour,spin:0,spin:1,p\n0.1,0.2,0,0,red,1,1,nan\n0.3,0.4,1,-2,blue,1,1,nan\n", plane,
        plane_velocity);
}

static void check_tables_refused(const char *override, const refusal *tables, size_t count) {
    for (size_t index = 0; index < count; index++)
        check_refused_with(plane_case, override, text_file("a.csv", tables[index].input),
                           tables[index].message);
}

static void doubtful_particles_are_refused(void) {
    static const refusal tables[] = {
        {"x,y,speed_x,speed_y\n0.1,0.1,1,0\n", "a.csv:1:5: error: the column 'speed_x' is no quantity"},
        {"x,y,presure\n0.1,0.1,1\n", "did you mean 'pressure'?"},
        {"x,y,temperature\n0.1,0.1,300\n", "ignore: [\"temperature\"]"},
        {"x,y,density,rho\n0.1,0.1,1000,1001\n", "the column 'rho'"},
        {"x,y,velocity_Magnitude\n0.1,0.1,1\n", "the column 'velocity_Magnitude'"},
        {"x,y,density (MG/M^3)\n0.1,0.1,1\n", "unknown unit 'MG'"},
        {"x,y,type\n0.1,0.1,wall\n", "the column 'type'"},
        {"x,,y\n0.1,5,0.1\n", "column 2 has values but no name"},
        {"x,y,vel_x\n0.1,0.1,1\n", "needs one column 'vel_y'"},
        {"x,y,mass\n0.1,0.1,1\n0.2,0.1,2\n", "a.csv:3: error: this particle's 'mass' is 2 kg"},
        {"time,x,y\n0,0.1,0.1\n1,0.1,0.1\n", "a.csv:3:1: error: a second 'time' starts here"},
        {"x,y,z\n0.1,0,0.1\n", "leaves the plane z = 0"},
        {PARTVTK_PREAMBLE "Pos.x;Pos.y;Pos.z;Idp\n0.1;0;0.1;0\n",
         "a.csv:2:7: error: the file has boundary particles"},
        {"Pos.x;Pos.y;Pos.z;Type\n0.1;0;0.1;0\n", "no particle has the 'Type' 3"},
        {"Pos.x;Pos.y;Pos.z;Type\n0.1;0;0.1;7\n", "a.csv:2:11: error: a 'Type' of DualSPHysics"},
        {"id,x,y\n#2,0.1,0.1\n3,0.2,0.1\n", "a.csv:2:2: error: this line may be a comment, or a row"},
        {"id x y\n3 0.2 0.1\n# 4 0.1 0.1\n", "a.csv:3:3: error: this line may be a comment, or a row"},
        {"id,x,y\n1,0.1,0.1\nTotal,0.3,0.2\n", "a.csv:3:1: error: 'Total' seems to mark a row of totals"},
        {"name,x,y\na,0.1,0.1\nTank A Total,0.1,0.1\nb,0.2,0.1\n", "a.csv:3:1: error: 'Tank A Total' seems"},
        {"id,x,y\n1,0.1,0.1\nYhteens\u00e4,0.3,0.2\n", "a.csv:3:1: error: 'Yhteens\u00e4' seems"},
        {"id,x,y\n1,0.1,0.1\n2,0.2,0.1\n,0.3,0.2\n", "a.csv:4:1: error: this row is the sum"},
        {"x,y\n0.1,0.1\n0.2,0.1\n0.4,0.2\n0.7,0.4\n", "a.csv:5:1: error: this row is the sum"}};
    check_tables_refused(listed, tables, WM_COUNT(tables));
}

static void motions_keep_their_rows_and_units(void) {
    static const char *const tables[] = {
        "# time (s),lift (mm)\n# note\n0,0\n1,200\n", "time,lift\n# s,mm\n0,0\n1,200\n",
        "TIME (S),LIFT (MM)\n0,0\n1,200\n", "time,lift\n0,0\n1,0.2\n2,0.4\n3,0.6\n"};
    for (size_t index = 0; index < WM_COUNT(tables); index++) {
        wm_case *description = require_case_with(plane_case, moved, text_file("a.csv", tables[index]));
        CHECK(description->sph->bodies[0].motion.prescribed->displacement[1].values[1] == 0.2);
        wm_case_free(description);
    }
    wm_case *noted = require_case_with(plane_case,
                                       "sph.bodies={gate: {box: {min: [0.8, 0], max: [0.9, 0.5]}, motion: "
                                       "{displacement: [0, {file: a.csv}]}}}",
                                       text_file("a.csv", "t,h,Remarks\n0,0,shut\n1,0.2,\n"));
    CHECK(noted->sph->bodies[0].motion.prescribed->displacement[1].values[1] == 0.2);
    wm_case_free(noted);
    static const refusal doubtful[] = {
        {"run,time,lift\n#1,0,0\n2,1,1\n3,2,1\n", "a.csv:2:2: error: this line may be a comment"},
        {"run,time,lift\na,0,0\nrun # 2,1,1\nc,2,1\n", "a.csv:3:1: error: the '#' in this row"},
        {"run,time,lift\na,0,0\nb,1,1\nSum,1.5,1\n", "a.csv:4:1: error: 'Sum' seems"},
        {",Zeit,lift\n0,0,0\n1,0.1,1\n", "a.csv:1:1: error: column 1, '', seems only to number the rows"},
        {"# times in min\ntime,lift\n0,0\n1,1\n", "'min' here may be the unit of column 1"}};
    check_tables_refused(moved, doubtful, WM_COUNT(doubtful));
}

static void indices_keep_their_rows(void) {
    static const refusal tables[] = {
        {"row,wl,n,k\n#1,0.4,1.5,0\n2,0.5,1.4,0\n3,0.6,1.3,0\n",
         "a.csv:2:2: error: this line may be a comment"},
        {"row,wl,n,k\n1,0.4,1.5,0\n2,0.5,1.4,0\nAverage,0.45,1.45,0\n", "a.csv:4:1: error: 'Average' seems"},
        {"id,L,n,k\n1,0.4,1.5,0\n2,0.5,1.4,0\n", "column 1, 'id', seems only to number the rows"}};
    wm_arena arena = {0};
    wm_index_sample *samples = NULL;
    size_t count = 0;
    for (size_t index = 0; index < WM_COUNT(tables); index++) {
        const wm_input_file file = text_file("a.csv", tables[index].input);
        CHECK_FAILS(wm_index_table_parse(&file, false, "um", &arena, &samples, &count), WM_BAD_INPUT,
                    tables[index].message);
    }
    wm_arena_free(&arena);
}

static void sweeps_keep_their_rows(void) {
    static const refusal tables[] = {
        {"run,dp\n#1,10 mm\n2,20 mm\n", "rows.csv:2:2: error: this line may be a comment"},
        {"run,dp\na,1 mm\nb,4 mm\n\nMin,1 mm\nMax,4 mm\nStd dev,2 mm\n", "rows.csv:5:1: error: 'Min' seems"},
        {"run,dp\na,1 mm\nb,4 mm\nSum of dp,5 mm\n", "rows.csv:4:1: error: 'Sum of dp' seems"},
        {"run,dp\na,1 mm\nb,2 mm\nc,6 mm\n\n,3 mm\n", "rows.csv:6:1: error: this row is the mean"},
        {"run,dp\n1,10 mm\n2,20 mm\nTotal,30 mm\n", "rows.csv:4:1: error: 'Total' seems"}};
    const char *path = write_case(text_of("%ssweep: {rows: {file: rows.csv, columns: [dp]}}\n", plane_case));
    for (size_t index = 0; index < WM_COUNT(tables); index++) {
        wm_sweep_plan plan;
        write_scratch("rows.csv", tables[index].input);
        CHECK_FAILS(wm_sweep_plan_read(&(wm_case_request){.path = path}, &plan), WM_BAD_INPUT,
                    tables[index].message);
        wm_sweep_plan_free(&plan);
    }
    static const char *const sound[] = {"run,dp\nmin,10 mm\nmean,20 mm\nmax,30 mm\n",
                                        "run,dp\nlow,10 mm\naverage,20 mm\nhigh,30 mm\n"};
    for (size_t index = 0; index < WM_COUNT(sound); index++) {
        wm_sweep_plan plan;
        write_scratch("rows.csv", sound[index]);
        REQUIRE_OK(wm_sweep_plan_read(&(wm_case_request){.path = path}, &plan));
        CHECK(plan.run_count == 3);
        wm_sweep_plan_free(&plan);
    }
}

static void points_are_read_like_particles(void) {
    static const refusal tables[] = {
        {"1,0.1,0.2\n2,0.3,0.4\n", "the points differ in a third coordinate"},
        {"name,X,Y\na,0.1,0.2\nmean,0.1,0.2\n", "a.csv:3:1: error: 'mean' seems"},
        {"name,x,y\n#a,0.1,0.2\nb,0.1,0.2\n", "a.csv:2:2: error: this line may be"}};
    wm_arena arena = {0};
    wm_particle_table points;
    wm_input_file file =
        text_file("a.csv", "pressure,Points:0,Points:1,Points:2\nnan,0.1,0.2,5\n1,0.3,0.4,5\n");
    REQUIRE_OK(wm_point_csv_parse(&file, 2, &arena, &points));
    CHECK(points.count == 2 && points.positions[1][1] == 0.4 && points.positions[1][2] == 0);
    for (size_t index = 0; index < WM_COUNT(tables); index++) {
        file = text_file("a.csv", tables[index].input);
        CHECK_FAILS(wm_point_csv_parse(&file, 2, &arena, &points), WM_BAD_INPUT, tables[index].message);
    }
    wm_arena_free(&arena);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(particles_of_other_programs_are_read),
                                      TEST(doubtful_particles_are_refused),
                                      TEST(motions_keep_their_rows_and_units),
                                      TEST(indices_keep_their_rows),
                                      TEST(sweeps_keep_their_rows),
                                      TEST(points_are_read_like_particles)};
    return RUN_TESTS(argc, argv, tests);
}
