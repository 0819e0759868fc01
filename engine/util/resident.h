// The host memory that this process holds, in bytes; 0 where the system does not tell.
#pragma once

double wm_resident_bytes(void);
double wm_peak_resident_bytes(void);
