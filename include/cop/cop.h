/* All of libcop. Link with -lcop. */
#ifndef COP_COP_H
#define COP_COP_H

#include <cop/banks.h>
#include <cop/code.h>
#include <cop/inspect.h>
#include <cop/kernels.h>
#include <cop/matrix.h>
#include <cop/operands.h>
#include <cop/patch.h>
#include <cop/probe.h>
#include <cop/record.h>
#include <cop/run.h>
#include <cop/status.h>
#include <cop/suite.h>
#include <cop/targets.h>

#endif
