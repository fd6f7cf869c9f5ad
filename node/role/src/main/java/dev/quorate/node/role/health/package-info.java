/** What a node tells a health check about itself. These are facts; the verdict is for whoever asks. */
@NullMarked
package dev.quorate.node.role.health;

import org.jspecify.annotations.NullMarked;
