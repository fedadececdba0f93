/** One application connection's state, what connections share, and the one place that knows when a transaction ends. */
@NullMarked
package io.skiplocked.connection;

import org.jspecify.annotations.NullMarked;
