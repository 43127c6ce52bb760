package io.o2lake.catalog;

/**
 * A compactor's claim on one hour of one stream. It holds until it has expired and another takes it.
 *
 * @param hour counted from the epoch
 * @param holder new with each claim
 * @param filesVersion the stream's, when the job was claimed
 * @param revision rises whenever the hour gets a file
 * @param forced how many calls wait for the hour to be merged whole
 * @param quietMicros how long the hour has been over and has had no new file; negative while it lasts
 */
public record MergeJob(
        long streamId, long hour, String holder, long filesVersion, long revision, long forced, long quietMicros) {
    public long startMicros() {
        return hour * FileKey.HOUR_MICROS;
    }

    /** Inclusive. */
    public long endMicros() {
        return startMicros() + FileKey.HOUR_MICROS - 1;
    }
}
