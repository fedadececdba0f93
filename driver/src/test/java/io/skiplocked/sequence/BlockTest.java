package io.skiplocked.sequence;

import static org.assertj.core.api.Assertions.assertThat;

import io.skiplocked.sql.model.SequenceSpec;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlockTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(textBlock = """
            a busy sequence doubles,         1,  20,   999999999, false, 80,   0,    160
            so does one that counts down,    -1, 20,   999999999, false, 80,   0,    160
            a block of 9 ms grows a little,  1,  20,   999999999, false, 80,   9,    88
            a slower one shrinks,            1,  20,   999999999, false, 80,   19,   42
            a pause resets it,               1,  20,   999999999, false, 1000, 1000, 20
            it stops at 1000 values,         1,  20,   999999999, false, 640,  0,    1000
            a larger cache is kept,          1,  5000, 999999999, false, 5000, 0,    5000
            NOCACHE and ORDER never grow,    1,  1,    999999999, false, 1,    0,    1
            nor does a sequence that cycles, 1,  20,   999999999, true,  20,   0,    20
            nor one that is near its limit,  1,  20,   999999,    false, 20,   0,    20
            nor one near its lower limit,    -1, 20,   999999,    false, 20,   0,    20
            """)
    void theNextBlockSuitsThePace(
            String name, long step, long cache, long limit, boolean cycles, long size, long lastedMillis, long next) {
        SequenceSpec spec = new SequenceSpec(0, step, -limit, limit, cycles, cache);
        Block last = new Block(spec, 0, size);
        long wanted = last.sizeOfNext(Duration.ofMillis(lastedMillis).toNanos());
        assertThat(new Block(spec, last.end, wanted).end).isEqualTo(size + next);
    }
}
