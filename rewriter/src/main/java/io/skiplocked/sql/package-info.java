/** SQL text in, a plan out. It asks a catalog for keys and types, and does no I/O of its own. */
@NullMarked
package io.skiplocked.sql;

import org.jspecify.annotations.NullMarked;
