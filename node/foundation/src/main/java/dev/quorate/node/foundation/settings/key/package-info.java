/** The config keys of Kafka 4.4, with their types, defaults and allowed values. */
@NullMarked
package dev.quorate.node.foundation.settings.key;

import org.jspecify.annotations.NullMarked;
