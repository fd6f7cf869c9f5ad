/** Decisions on SCRAM credentials and delegation tokens. */
@NullMarked
package dev.quorate.controller.credential;

import org.jspecify.annotations.NullMarked;
