/** Thin JDBC wrappers. Each holds only the methods that do something; the build generates the rest. */
@NullMarked
package io.skiplocked.jdbc;

import org.jspecify.annotations.NullMarked;
