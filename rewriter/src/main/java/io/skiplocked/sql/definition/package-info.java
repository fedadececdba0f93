/** Translates DDL. It works on tokens, since only types, defaults and names change. */
@NullMarked
package io.skiplocked.sql.definition;

import org.jspecify.annotations.NullMarked;
