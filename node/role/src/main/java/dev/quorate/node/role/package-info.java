/** What a role builds on: the node's replica, its place in the quorum, and what it takes from the machine. */
@NullMarked
package dev.quorate.node.role;

import org.jspecify.annotations.NullMarked;
