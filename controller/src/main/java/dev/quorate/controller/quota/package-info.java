/** Decisions on client quotas, and the one quota that the controller enforces itself. */
@NullMarked
package dev.quorate.controller.quota;

import org.jspecify.annotations.NullMarked;
