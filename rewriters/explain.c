#include "rewriters/explain.h"

#include "rewriters/cpu/plan.h"
#include "rewriters/cpu/tile.h"
#include "rewriters/gpu/plan.h"
#include "rewriters/loops/schedule.h"
#include "rewriters/loops/sweeps.h"

static const char *counter_name(const Dimension *dimension) {
    return ir_format("'%s'", dimension->counter->name);
}

static void explain_device(Site *site) {
    const DeviceVariant *best = site->device->variants->pdata[0];
    IR_EACH(DeviceKernel, kernel, best->kernels) {
        const char *grid = "";
        IR_EACH(Dimension, dimension, kernel->stage->dimensions)
            grid = ir_format("%s%s%s", grid, dimension_at ? " x " : "", counter_name(dimension));
        site_remark(site, REMARK_NOTE, NULL, "device-grid",
                    ir_format("device: a grid over %s, with %s on neighbouring threads%s", grid,
                              counter_name(kernel->lanes),
                              kernel->result ? "; reductions finish on the device" : ""));
    }
    if (site->device->variants->len > 1)
        site_remark(site, REMARK_NOTE, NULL, "device-test",
                    ir_format("device: if written arrays overlap others%s, a thread runs each "
                              "whole iteration instead",
                              best->tests ? ", or rows overlap each other" : ""));
    IR_EACH(Buffer, buffer, site->kernel.buffers)
        if (buffer->is_unbounded && !buffer->capture->object_bytes)
            site_remark(
                site, REMARK_NOTE, NULL, "whole-allocation",
                ir_format(
                    "device: the whole allocation behind '%s' moves, and must be known at run time",
                    buffer->capture->var->name));
}

static void explain_cpu(Site *site) {
    const CpuPlan *plan = site->cpu;
    IR_EACH(Tile, tile, plan->tiles) {
        const char *lanes =
            tile->lanes ? ir_format("%s runs across vector lanes", counter_name(tile->lanes)) : "";
        const char *rows =
            tile->rows && tile->row_count > 1
                ? ir_format("%s%d iterations of %s run together", *lanes ? " and " : "",
                            tile->row_count, counter_name(tile->rows))
                : "";
        const Loop *inner = tile->loops->pdata[0];
        site_remark(site, REMARK_NOTE, NULL, "cpu-tile",
                    ir_format("cpu: %s%s, inside the loop over '%s'%s", lanes, rows,
                              inner->form.counter->name,
                              tile->packed ? ", from packed panels" : ""));
    }
    if (!plan->tiles)
        site_remark(
            site, REMARK_NOTE, NULL, "cpu-loop",
            !plan->tuned ? "cpu: the loops keep their shape"
            : plan->plain
                ? "cpu: a version without aliasing runs where a test shows that there is none"
                : "cpu: the arrays are known not to alias");
}

static bool is_in_grid(const Site *site, const Loop *loop) {
    IR_EACH(Stage, stage, site->schedule.stages)
        IR_EACH(Dimension, dimension, stage->dimensions)
            if (dimension->loop == loop) return true;
    return false;
}

static void explain_inner_loops(Site *site) {
    IR_EACH(Loop, loop, site->kernel.accesses->loops) {
        if (!loop->stmt->span.location.file || is_in_grid(site, loop) ||
            !is_in_grid(site, loop->parent) || loop_is_short(loop))
            continue;
        site_remark(site, REMARK_NOTE, &loop->stmt->span, "inner-loop",
                    ir_format("this loop stays sequential: %s", why_sequential(site, loop)));
    }
}

static void explain_sweep(Site *site, GPtrArray **remarks) {
    if (site->refusal) return;
    site->remarks = NULL;
    site_remark(site, REMARK_NOTE, NULL, "sweep",
                "this serial loop runs on the device when its data is there");
    ir_append(remarks, site->remarks->pdata[0]);
}

void explain_site(Site *site, GPtrArray **remarks) {
    if (is_sweep(site)) {
        explain_sweep(site, remarks);
        return;
    }
    const char *construct = site->stmt->directive->name;
    GPtrArray *warnings = site->remarks;
    site->remarks = NULL;
    if (site->refusal) {
        site_remark(
            site, REMARK_LEFT_BEHIND, NULL, site->refusal->id,
            ir_format("this '%s' stays ordinary OpenMP: %s", construct, site->refusal->message));
        IrLocation cause = site->refusal->location, loop = site_location(site);
        if (cause.line != loop.line || g_strcmp0(cause.file, loop.file) != 0)
            site_remark(site, REMARK_NOTE, &(IrSpan){.location = cause}, site->refusal->id,
                        "the cause is here");
    } else {
        site_remark(site, REMARK_TRANSLATED, NULL, "translated",
                    ir_format("this '%s' becomes %s", construct,
                              site->device && site->cpu ? "a device kernel and CPU code"
                              : site->device            ? "a device kernel"
                                                        : "CPU code"));
        if (site->device) explain_device(site);
        if (site->cpu) explain_cpu(site);
        explain_inner_loops(site);
    }
    IR_EACH(Remark, remark, site->remarks) ir_append(remarks, remark);
    IR_EACH(Remark, warning, warnings) ir_append(remarks, warning);
}
