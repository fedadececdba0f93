/** The parser's tree: reading it, walking it, and knowing what its names refer to. */
@NullMarked
package io.skiplocked.sql.tree;

import org.jspecify.annotations.NullMarked;
