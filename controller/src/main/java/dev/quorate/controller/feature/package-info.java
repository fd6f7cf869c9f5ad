/** Decisions on feature levels and on the registrations of controllers, and the first records of a new cluster. */
@NullMarked
package dev.quorate.controller.feature;

import org.jspecify.annotations.NullMarked;
