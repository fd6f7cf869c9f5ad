/** Finds out that a broker has died without waiting for its session to expire. All of it runs on the Raft loop. */
@NullMarked
package dev.quorate.controller.liveness;

import org.jspecify.annotations.NullMarked;
