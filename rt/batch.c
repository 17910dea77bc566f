#include "batch.h"

#include "device.h"
#include "host_memory.h"

#include <string.h>

// Moving a gap of this size takes less time than asking for another copy.
enum { MAX_GAP = 4096, MIN_STAGED_TRANSFERS = 16, STAGE_BYTES = 4 << 20 };

static unsigned char stage[STAGE_BYTES];

static Range hull_of(const Batch *batch) {
    return hull(batch->transfers[0].range, batch->transfers[batch->count - 1].range);
}

bool omp2cuda_fits_batch(const Batch *batch, const Mirror *mirror, Range range) {
    if (batch->count == 0) return true;
    Range so_far = hull_of(batch);
    return mirror == batch->mirror && range.begin >= so_far.end &&
           range.begin - so_far.end <= MAX_GAP && range.end - so_far.begin <= STAGE_BYTES;
}

void omp2cuda_add_to_batch(Batch *batch, const Mirror *mirror, Transfer transfer) {
    batch->mirror = mirror;
    batch->transfers =
        omp2cuda_make_room(batch->transfers, &batch->capacity, batch->count + 1, sizeof transfer);
    batch->transfers[batch->count++] = transfer;
}

#define EACH_TRANSFER(each, batch)                                                                 \
    for (const Transfer *each = (batch)->transfers; (each) < (batch)->transfers + (batch)->count;  \
         (each)++)

static const void *source_of(const Batch *batch, const Transfer *transfer) {
    return transfer->uses_shadow ? shadow_of(batch->mirror, transfer->range)
                                 : pointer_at(transfer->range.begin);
}

static bool upload(const Batch *batch, Range range, const void *from) {
    return omp2cuda_upload(address_in(batch->mirror, range.begin), from, size_of(range));
}

static void download(const Batch *batch, Range range, void *to) {
    omp2cuda_download(to, address_in(batch->mirror, range.begin), size_of(range));
}

static bool upload_staged(const Batch *batch, bool (*is_precious)(Range gap)) {
    Range whole = hull_of(batch);
    for (const Transfer *next = batch->transfers + 1; next < batch->transfers + batch->count;
         next++)
        if (is_precious((Range){next[-1].range.end, next->range.begin})) {
            download(batch, whole, stage);
            break;
        }
    EACH_TRANSFER(each, batch) {
        memcpy(stage + (each->range.begin - whole.begin), source_of(batch, each),
               size_of(each->range));
    }
    return upload(batch, whole, stage);
}

bool omp2cuda_upload_batch(const Batch *batch, bool (*is_precious)(Range gap)) {
    if (batch->count >= MIN_STAGED_TRANSFERS) return upload_staged(batch, is_precious);
    EACH_TRANSFER(each, batch) {
        if (!upload(batch, each->range, source_of(batch, each))) return false;
    }
    return true;
}

static void store(const Batch *batch, Transfer transfer, const unsigned char *bytes) {
    if (transfer.uses_shadow)
        omp2cuda_store_changes(transfer.range, shadow_of(batch->mirror, transfer.range), bytes);
    else
        memcpy(pointer_at(transfer.range.begin), bytes, size_of(transfer.range));
}

static void download_alone(const Batch *batch, Transfer transfer) {
    if (!transfer.uses_shadow) {
        download(batch, transfer.range, pointer_at(transfer.range.begin));
        return;
    }
    for (Range rest = transfer.range; !is_empty(rest); rest = after(transfer.range, rest)) {
        transfer.range = intersection(rest, range_at(rest.begin, sizeof stage));
        download(batch, transfer.range, stage);
        store(batch, transfer, stage);
    }
}

void omp2cuda_download_batch(const Batch *batch) {
    if (batch->count < MIN_STAGED_TRANSFERS) {
        EACH_TRANSFER(each, batch) download_alone(batch, *each);
        return;
    }
    Range whole = hull_of(batch);
    download(batch, whole, stage);
    EACH_TRANSFER(each, batch) store(batch, *each, stage + (each->range.begin - whole.begin));
}
