/* Moving a probe to another target. */
#ifndef RECORD_RETARGET_H
#define RECORD_RETARGET_H

#include "probe/probe.h"

enum { RESPELLED = 1 << SETTING_COUNT };

/* The probe keeps its wave size and its rows, though the new target's defaults may differ. Each
 * setting that the target lacks is dropped, and sets its bit in `*changes`. An instruction that the
 * target knows by another name gets that name, and sets RESPELLED. */
bool probe_retarget(cop_probe *probe, const struct target_id *id, unsigned *changes,
                    cop_message *error);

#endif
