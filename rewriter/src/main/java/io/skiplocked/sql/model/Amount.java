package io.skiplocked.sql.model;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A row count, such as a limit, that may depend on bound values. */
public final class Amount {
    /** Stands for "no limit", and is small enough for every target's LIMIT. */
    public static final long UNLIMITED = Integer.MAX_VALUE;

    public static final Amount ALL = of(UNLIMITED);
    public static final Amount ZERO = of(0);

    /** The numbers bound to a statement's markers. */
    public interface Numbers {
        @Nullable
        BigDecimal number(int marker) throws SQLException;
    }

    /** Works out the count. */
    public interface Formula {
        long rows(Numbers numbers) throws SQLException;
    }

    private final Formula formula;
    private final long constant;

    private Amount(Formula formula, long constant) {
        this.formula = formula;
        this.constant = constant;
    }

    public static Amount of(long rows) {
        return new Amount(numbers -> rows, rows);
    }

    public static Amount bound(Formula formula) {
        return new Amount(formula, -1);
    }

    public long rows(Numbers numbers) throws SQLException {
        return formula.rows(numbers);
    }

    /** The count, if it depends on no bound value. */
    public OptionalLong constant() {
        return constant < 0 ? OptionalLong.empty() : OptionalLong.of(constant);
    }

    public boolean is(long rows) {
        return constant == rows;
    }

    public Amount min(Amount other) {
        if (is(UNLIMITED)) {
            return other;
        }
        return constant >= 0 && other.constant >= 0
                ? of(Math.min(constant, other.constant))
                : bound(numbers -> Math.min(rows(numbers), other.rows(numbers)));
    }
}
