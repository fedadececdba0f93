package io.skiplocked.jdbc;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Marks where a wrapper's generated methods send their calls: to what a method returns, which may
 * depend on the call's first argument, or to a field that is an {@link InvocationHandler}.
 */
@Retention(RetentionPolicy.RUNTIME)
@interface Receives {
    /** A pattern for {@code Interface.method}. */
    String value() default ".*";
}
