/** Decisions that change the configs of topics, brokers, groups and client metrics. */
@NullMarked
package dev.quorate.controller.config;

import org.jspecify.annotations.NullMarked;
