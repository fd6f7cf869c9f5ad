/** A node's settings file, read under Kafka's names into one small record for each area. */
@NullMarked
package dev.quorate.node.foundation.settings;

import org.jspecify.annotations.NullMarked;
