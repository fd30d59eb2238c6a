/* Patching one kernel of someone else's file. */
#include "base/options.h"
#include "inspect/clobbers.h"
#include "inspect/file.h"
#include "inspect/insert.h"
#include "inspect/own_probe.h"
#include "object/metadata.h"
#include "probe/lint.h"

#include <inttypes.h>

enum { MOST_BODY_WORDS = 1 << 15 }; /* where no sled is longer */

struct edit {
    const cop_probe *probe;
    cop_file_patch_options options;
    struct code_object object;
    const struct kernel *kernel;
    struct code code;
    struct blob_layout layout; /* whose section_at is 0 unless cop made the kernel */
    struct target_id target;   /* with the features that the copy gets */
    struct body body;          /* which also collects the warnings */
    struct site site;          /* of no words, without a body */
    struct prepared_kernel patched;
};

static bool has_body(const struct edit *edit) {
    return edit->probe->body.size || edit->options.sled || edit->options.has_at;
}

static bool gives_probe_setting(const cop_probe *probe) {
    return probe->fill != FILL_NONE || probe->options[OPTION_DUMP] ||
           probe->options[OPTION_GROUP] || probe->options[OPTION_OUTS];
}

static bool gives_setting(const cop_probe *probe) {
    const struct settings unset = settings_unset();
    return gives_probe_setting(probe) || probe_is_wide(probe) || probe->options[OPTION_VGPRS] ||
           memcmp(&probe->settings, &unset, sizeof unset) != 0;
}

static bool asks_for_change(const struct edit *edit, enum file_kind kind) {
    const cop_probe *const probe = edit->probe;
    const bool states_feature =
        probe->target.xnack >= FEATURE_OFF || probe->target.sramecc >= FEATURE_OFF;
    return has_body(edit) || gives_setting(probe) || (kind == FILE_AMDGPU && states_feature);
}

static bool check_settings(struct edit *edit, cop_message *error) {
    const int32_t *const value = edit->probe->settings.value;
    const uint32_t lds = descriptor_load(edit->object.bytes + edit->kernel->descriptor_at).lds;
    const bool is_own = edit->layout.section_at;
    if (!settings_check(edit->target.target, &edit->probe->settings, error))
        return false;
    if (probe_is_wide(edit->probe))
        return refuse(error, "--inputs and --outputs need a kernel of their own\npatch the probe "
                             "afresh, without --in");
    if (!is_own && gives_probe_setting(edit->probe))
        return refuse(error, "--lds-fill, --lds-dump, --group and --outs belong to cop's own probe "
                             "kernel, and this is another\nleave them out");
    if (!is_own && value[SETTING_LDS] != UNSET && (uint32_t)value[SETTING_LDS] < lds &&
        lds <= edit->target.target->family->max_lds)
        messages_add(
            &edit->body.assembler.warnings, 0, 0,
            "LDS shrinks from %u to %d bytes, but the kernel's code may still use the rest", lds,
            value[SETTING_LDS]);
    if (value[SETTING_WAVE] == UNSET || (unsigned)value[SETTING_WAVE] == edit->code.isa.wave ||
        edit->options.force)
        return true;
    return (is_own && ((has_body(edit) && !edit->options.has_at) ||
                       own_probe_suits_any_wave(&edit->code, &edit->layout))) ||
           refuse(
               error,
               "the kernel was compiled for wave%u, and its lane masks would be wrong in wave%d\n"
               "compile it for that wave size, or add --force",
               edit->code.isa.wave, value[SETTING_WAVE]);
}

/* Until insert_body, the site has no words, so that nothing is overwritten. */
static bool prepare_insertion(struct edit *edit, struct isa isa, cop_message *error) {
    edit->site.words = 0;
    if (!body_assemble(&edit->body, isa, probe_body(edit->probe), MOST_BODY_WORDS, error))
        return false;
    if (!body_word_count(&edit->body))
        return refuse(error,
                      "the body is empty, so there is nothing to insert\ngive an instruction");
    if (edit->layout.section_at && !body_check_reserved(&edit->body, error))
        return false;
    lint_body(&edit->body, true, target_id_may_replay(&edit->target));
    return clobbers_check(&edit->code, edit->site.at, &edit->body, error);
}

/* Comes last, since everything after the place moves. */
static bool insert_body(struct edit *edit, cop_message *error) {
    struct buffer *const bytes = &edit->patched.bytes;
    struct buffer insertions = {0};
    struct buffer grown = {0};
    struct code_object object;
    if (!code_object_open(&object, bytes->data, bytes->size, error))
        return false;
    const struct routine routine = {&object, .code = code_of_kernel(&object, edit->kernel),
                                    .address = edit->kernel->code_address};
    insertion_add(&insertions, &routine, sizeof(uint32_t) * edit->site.at, GROWTH_BEFORE,
                  body_words(&edit->body), sizeof(uint32_t) * body_word_count(&edit->body));
    const bool ok =
        insertions_apply(&object, &insertions, &grown, &edit->body.assembler.warnings, error);
    code_object_close(&object);
    buffer_free(&insertions);
    buffer_free(bytes);
    *bytes = grown;
    return ok;
}

static bool place_body(struct edit *edit, cop_message *error) {
    const cop_file_patch_options *const options = &edit->options;
    const int32_t wave = edit->probe->settings.value[SETTING_WAVE];
    const struct isa isa = {edit->target.target,
                            wave == UNSET ? edit->code.isa.wave : (unsigned)wave};
    const bool is_own = edit->layout.section_at;
    if (options->has_at && options->sled)
        return refuse(error, "--sled and --at both say where the body goes\nuse one of them");
    if (options->has_at
            ? !site_at_offset(edit->kernel, &edit->code, options->at, &edit->site, error)
            : !site_of_sled(&edit->object, edit->kernel, options->sled, &edit->site, error))
        return false;
    if (options->insert)
        return prepare_insertion(edit, isa, error);
    if (!body_assemble(&edit->body, isa, probe_body(edit->probe),
                       MAX(edit->site.words, MOST_BODY_WORDS), error))
        return false;
    if (body_word_count(&edit->body) > edit->site.words)
        return refuse(
            error, "the body is too long: it has %zu words, and %s %zu\nshorten the body, or %s",
            body_word_count(&edit->body),
            options->has_at ? "from there the kernel has only" : "the sled holds", edit->site.words,
            options->has_at ? "start earlier" : "compile a longer sled");
    if (is_own && !body_check_reserved(&edit->body, error))
        return false;
    lint_body(&edit->body, !is_own || options->has_at, target_id_may_replay(&edit->target));
    return !options->has_at ||
           site_fit(&edit->code, &edit->body, options->force || is_own, &edit->site, error);
}

/* On gfx9, VCC takes the top of a wave's SGPRs. A compiler leaves it out if the code has no use for
 * it, unless the registers of XNACK or flat scratch lie below it. */
static bool may_lack_vcc(const struct edit *edit) {
    bool uses_vcc = false;
    for (size_t i = 0; i < body_statement_count(&edit->body); i++)
        uses_vcc |= insn_find_use(edit->body.assembler.isa, &body_statements(&edit->body)[i].insn,
                                  (struct operand){REG_VCC, 2}, OPERAND_READ | OPERAND_WRITTEN,
                                  &(struct use){0});
    return uses_vcc && !edit->layout.section_at && edit->object.target.xnack == FEATURE_OFF &&
           target_in(edit->target.target, GFX900 | GFX908 | GFX90A);
}

static struct registers needed_registers(const struct edit *edit) {
    struct registers least = edit->body.registers;
    least.vgprs = MAX(least.vgprs, edit->probe->options[OPTION_VGPRS]);
    const uint64_t stated =
        MIN(edit->kernel->meta[META_SGPRS].value, edit->target.target->family->sgprs);
    if (may_lack_vcc(edit))
        least.sgprs = MAX(least.sgprs, (uint32_t)stated);
    if (edit->body.unknown) {
        least.vgprs = MAX(least.vgprs, UNCHECKED_VGPRS);
        least.sgprs = MAX(least.sgprs, UNCHECKED_SGPRS);
    }
    return least;
}

/* More registers, or narrower waves, can leave room for fewer lanes. */
static bool check_group(struct edit *edit, cop_message *error) {
    const msgpack_object *const required =
        metadata_get(edit->kernel->metadata, ".reqd_workgroup_size");
    const size_t at = edit->kernel->descriptor_at;
    const struct descriptor old = descriptor_load(edit->object.bytes + at);
    const struct descriptor new = descriptor_load((const uint8_t *)edit->patched.bytes.data + at);
    const uint32_t fits = descriptor_max_group(edit->target.target, &new);
    const uint64_t allowed = edit->kernel->meta[META_MAX_GROUP].value;
    uint64_t lanes = 1;
    if (fits >= descriptor_max_group(edit->target.target, &old) || edit->layout.section_at)
        return true;
    for (uint32_t i = 0; i < metadata_length(required); i++)
        if (required->via.array.ptr[i].type == MSGPACK_OBJECT_POSITIVE_INTEGER)
            lanes *= required->via.array.ptr[i].via.u64;
    if (lanes > fits)
        return refuse(error,
                      "the kernel requires workgroups of %" PRIu64
                      " lanes, but with these registers "
                      "only %u fit\nuse lower registers",
                      lanes, fits);
    if (allowed > fits)
        messages_add(&edit->body.assembler.warnings, 0, 0,
                     "with these registers only %u lanes fit in a workgroup, so "
                     ".max_flat_workgroup_size falls from %" PRIu64
                     "\nlaunch no more than that, or use lower registers",
                     fits, allowed);
    return true;
}

static void write_body(struct edit *edit) {
    uint8_t *const start =
        (uint8_t *)edit->patched.bytes.data + edit->kernel->code_at + 4 * edit->site.at;
    for (size_t i = 0; i < edit->site.words; i++)
        store32(start + 4 * i,
                i < body_word_count(&edit->body) ? body_words(&edit->body)[i] : S_NOP_WORD);
}

static bool finish_own_probe(struct edit *edit, cop_message *error) {
    if (edit->options.insert && !gives_setting(edit->probe))
        return true;
    struct buffer *const bytes = &edit->patched.bytes;
    const struct descriptor descriptor =
        descriptor_load((const uint8_t *)bytes->data + edit->kernel->descriptor_at);
    if (has_body(edit) && !edit->options.has_at)
        lint_private_addresses(&edit->body, edit->body.assembler.isa.wave, descriptor.lds);
    return own_probe_refresh(bytes, edit->probe, edit->site, body_word_count(&edit->body), error);
}

static void warn_of_new_target(struct edit *edit) {
    const size_t count = code_object_kernel_count(&edit->object);
    char name[TARGET_ID_SIZE];
    if (count > 1 && !target_id_equal(&edit->target, &edit->object.target))
        messages_add(&edit->body.assembler.warnings, 0, 0,
                     "an object has one target, so all its %zu kernels are now for %s\nto keep "
                     "the target, leave the suffix out of --target",
                     count, target_id_format(&edit->target, name));
}

static bool edit_kernel(struct edit *edit, cop_message *error) {
    edit->kernel = code_object_find_kernel(&edit->object, edit->options.kernel, error);
    if (!edit->kernel || !code_object_check_apart(&edit->object, error))
        return false;
    edit->code = code_of_kernel(&edit->object, edit->kernel);
    if (!blob_layout_read(&edit->object, edit->kernel, &edit->layout, error) ||
        (has_body(edit) && !place_body(edit, error)) || !check_settings(edit, error))
        return false;
    const struct registers least = needed_registers(edit);
    const struct kernel_changes changes = {.settings = edit->probe->settings, .least = &least};
    if (!kernel_prepare(&edit->object, edit->kernel, &edit->target, &changes, &edit->patched,
                        error))
        return false;
    kernel_apply(&edit->patched, &changes, edit->patched.bytes.data);
    write_body(edit);
    warn_of_new_target(edit);
    return check_group(edit, error) &&
           (!edit->layout.section_at || finish_own_probe(edit, error)) &&
           (!edit->options.insert || insert_body(edit, error)) &&
           messages_conclude(&edit->body.assembler.warnings, edit->probe->options[OPTION_STRICT],
                             error);
}

/* In a lone object, a suffix such as :xnack- changes the target. In a bundle it only selects a
 * member, because the bundle's table names the target too. */
static struct target_id target_of_copy(const struct edit *edit, enum file_kind kind) {
    const struct target_id *const given = &edit->probe->target;
    struct target_id id = edit->object.target;
    if (kind == FILE_AMDGPU && given->xnack >= FEATURE_OFF)
        id.xnack = given->xnack;
    if (kind == FILE_AMDGPU && given->sramecc >= FEATURE_OFF && id.target->features & SRAMECC)
        id.sramecc = given->sramecc;
    return id;
}

static bool copy_unchanged(cop_file *file, cop_message *error) {
    return buffer_assign(&file->copy, file->container.bytes, file->container.size) ||
           out_of_memory(error);
}

static bool patch_member(cop_file *file, size_t member, struct edit *edit, cop_message *error) {
    const struct buffer *const patched = &edit->patched.bytes;
    const void *bytes;
    size_t size;
    if (cop_file_extract(file, member, &bytes, &size, error) != COP_OK ||
        !code_object_open(&edit->object, bytes, size, error))
        return false;
    if (!asks_for_change(edit, file->container.kind))
        return copy_unchanged(file, error);
    edit->target = target_of_copy(edit, file->container.kind);
    if (!edit_kernel(edit, error))
        return false;
    /* Compressing again would give other bytes, even for the same content. */
    if (patched->size == size && memcmp(patched->data, bytes, size) == 0)
        return copy_unchanged(file, error);
    return container_replace(&file->container, member, patched, &file->copy, error);
}

static bool patch_file(cop_file *file, struct edit *edit, cop_message *error) {
    const cop_probe *const probe = edit->probe;
    char target[TARGET_ID_SIZE];
    const struct member_choice choice = {
        probe->target.target ? target_id_format(&probe->target, target) : NULL,
        edit->options.kernel, edit->options.has_member ? edit->options.member : COP_NONE};
    size_t member;
    if (edit->options.insert && !edit->options.has_at)
        return refuse(
            error, "--insert needs a place\nadd --at OFFSET; 'cop disassemble' shows the offsets");
    if (probe->body.failed)
        return out_of_memory(error);
    if (asks_for_change(edit, file->container.kind) || file->container.kind == FILE_AMDGPU)
        return file_select_one(file, choice, &member, error) &&
               patch_member(file, member, edit, error);
    struct buffer members = {0}; /* with nothing to change, there is no need to choose among them */
    const bool ok = file_select(file, choice, &members, error) && copy_unchanged(file, error);
    buffer_free(&members);
    return ok;
}

cop_status cop_file_patch(cop_file *file, const cop_probe *probe,
                          const cop_file_patch_options *options, const void **copy, size_t *size,
                          cop_message *error) {
    struct edit edit = {.probe = probe};
    bool ok = options_copy(&edit.options, sizeof edit.options, options, error) &&
              patch_file(file, &edit, error);
    buffer_clear(&file->warnings.items);
    messages_extend(&file->warnings, &edit.body.assembler.warnings);
    ok = ok && (!file->warnings.items.failed || out_of_memory(error));
    *copy = ok ? file->copy.data : NULL;
    *size = ok ? file->copy.size : 0;
    code_object_close(&edit.object);
    body_free(&edit.body);
    buffer_free(&edit.patched.bytes);
    return status_of(ok, error);
}
