/** Creating, widening and deleting topics, and choosing the brokers for new partitions. */
@NullMarked
package dev.quorate.controller.topic;

import org.jspecify.annotations.NullMarked;
