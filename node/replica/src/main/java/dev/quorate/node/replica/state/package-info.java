/** The state loop: replays the committed log into images and, on the active controller, turns decisions into batches. */
@NullMarked
package dev.quorate.node.replica.state;

import org.jspecify.annotations.NullMarked;
