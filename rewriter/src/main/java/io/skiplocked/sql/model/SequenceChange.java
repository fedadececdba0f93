package io.skiplocked.sql.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** CREATE or DROP of a sequence that the driver keeps itself. */
public final class SequenceChange implements Step {
    public final SequenceName sequence;
    /** Null for DROP. */
    public final @Nullable SequenceSpec spec;
    /** IF EXISTS, or IF NOT EXISTS. */
    public final boolean lenient;

    public SequenceChange(SequenceName sequence, @Nullable SequenceSpec spec, boolean lenient) {
        this.sequence = sequence;
        this.spec = spec;
        this.lenient = lenient;
    }

    @Override
    public List<String> describe() {
        return List.of("-- " + (spec == null ? "delete " : "insert ") + sequence + (spec == null ? " from" : " into")
                + " skiplocked_sequences");
    }
}
