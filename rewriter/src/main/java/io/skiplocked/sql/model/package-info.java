/** The immutable values that the rewriter and the driver exchange. */
@NullMarked
package io.skiplocked.sql.model;

import org.jspecify.annotations.NullMarked;
