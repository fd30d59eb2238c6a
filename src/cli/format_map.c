#include "cli/present.h"

enum exit_status format_map(const struct presentation *presentation) {
    return usage_error(presentation->arguments, "this format is not written yet");
}
