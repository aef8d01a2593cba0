#ifndef PXG_EXECUTE_INTERRUPTION_H
#define PXG_EXECUTE_INTERRUPTION_H

/* From here on SIGINT, SIGTERM and SIGHUP end requests as interrupted instead of the program. */
void pxg_interruptions_catch(void);

/* The signal that was caught, or 0. */
int pxg_interruption(void);

#endif
