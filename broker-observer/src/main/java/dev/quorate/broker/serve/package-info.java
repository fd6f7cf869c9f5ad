/** Answers clients from the cached image. */
@NullMarked
package dev.quorate.broker.serve;

import org.jspecify.annotations.NullMarked;
