/** Reads what is particular to each source, before the parser sees the statement. */
@NullMarked
package io.skiplocked.sql.source;

import org.jspecify.annotations.NullMarked;
