/** The scanner: the one place that knows quotes, comments and bind markers. */
@NullMarked
package io.skiplocked.sql.text;

import org.jspecify.annotations.NullMarked;
