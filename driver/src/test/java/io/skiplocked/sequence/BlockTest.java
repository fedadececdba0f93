package io.skiplocked.sequence;

import static org.assertj.core.api.Assertions.assertThat;

import io.skiplocked.sql.model.SequenceSpec;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlockTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(textBlock = """
            a busy sequence doubles,          20,   999999999, false, 4,  0,    8
            a block of the right size stays,  20,   999999999, false, 4,  9,    4
            a slower one shrinks,             20,   999999999, false, 8,  19,   4
            a pause resets it,                20,   999999999, false, 50, 1000, 1
            it stops at 1000 values,          20,   999999999, false, 32, 0,    50
            a larger cache is kept,           5000, 999999999, false, 1,  0,    1
            NOCACHE and ORDER never grow,     1,    999999999, false, 1,  0,    1
            nor does a sequence that cycles,  20,   999999999, true,  1,  0,    1
            nor one that is near its limit,   20,   999999,    false, 4,  0,    1
            """)
    void theNextBlockSuitsThePace(
            String name, long cache, long max, boolean cycles, long caches, long lastedMillis, long next) {
        Block block = new Block(new SequenceSpec(1, 1, 1, max, cycles, cache), caches, caches * cache);
        assertThat(block.cachesOfNext(Duration.ofMillis(lastedMillis).toNanos()))
                .isEqualTo(next);
    }
}
