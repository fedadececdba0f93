package io.skiplocked.claim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class PaceTest {
    private final Pace pace = new Pace();

    @Test
    void workersAreThoseThatFetchAndThoseThatHold() {
        pace.fetching(0);
        pace.fetching(3);
        assertThat(pace.workers()).isEqualTo(5);
    }

    @Test
    void workersThatAreNoLongerSeenAreForgottenSlowly() {
        fetch(1, 7, 100);
        fetch(10, 0, 100);
        assertThat(pace.workers()).isEqualTo(8);
        fetch(200, 0, 100);
        assertThat(pace.workers()).isEqualTo(1);
    }

    @Test
    void aScanWaitsForSharersOnlyWhileRowLocksQueue() {
        fetch(20, 7, 100);
        assertThat(pace.shouldWaitForSharers()).isFalse();
        fetch(10, 7, 600);
        assertThat(pace.shouldWaitForSharers()).isTrue();
        fetch(20, 7, 100);
        assertThat(pace.shouldWaitForSharers()).isFalse();
    }

    @Test
    void aScanOfAQueueThatRanEmptyWaitsForNobody() {
        fetch(20, 7, 100);
        fetch(10, 7, 600);
        pace.fetching(7);
        pace.fetched(false);
        assertThat(pace.shouldWaitForSharers()).isFalse();
    }

    private void fetch(int times, int holders, long lockMicros) {
        for (int i = 0; i < times; i++) {
            pace.fetching(holders);
            pace.scanned(TimeUnit.MICROSECONDS.toNanos(200));
            pace.locked(TimeUnit.MICROSECONDS.toNanos(lockMicros));
            pace.fetched(true);
        }
    }
}
