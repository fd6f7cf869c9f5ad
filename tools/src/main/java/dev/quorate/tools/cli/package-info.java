/** What all commands share: exit codes, errors, safe text, tables, JSON, confirmation and progress. */
@NullMarked
package dev.quorate.tools.cli;

import org.jspecify.annotations.NullMarked;
