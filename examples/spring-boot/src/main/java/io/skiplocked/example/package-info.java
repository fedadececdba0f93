/** A Spring Boot application whose SQL was written for Oracle. */
@NullMarked
package io.skiplocked.example;

import org.jspecify.annotations.NullMarked;
