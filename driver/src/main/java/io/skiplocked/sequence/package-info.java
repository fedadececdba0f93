/** Sequences for targets that have none, kept in one table. */
@NullMarked
package io.skiplocked.sequence;

import org.jspecify.annotations.NullMarked;
