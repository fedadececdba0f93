/** The translation rules. Each is a few lines, and {@link io.skiplocked.sql.rule.Rules} lists them all. */
@NullMarked
package io.skiplocked.sql.rule;

import org.jspecify.annotations.NullMarked;
