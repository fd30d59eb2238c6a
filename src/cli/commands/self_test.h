/* cop doctor --self-test. */
#ifndef CLI_SELF_TEST_H
#define CLI_SELF_TEST_H

#include "cli/options/command.h"

enum exit_status self_test(const struct arguments *arguments, bool json);

#endif
