/** Carries requests and periodic tasks to the state loop in a fair order, and replies back. */
@NullMarked
package dev.quorate.controller.dispatch;

import org.jspecify.annotations.NullMarked;
