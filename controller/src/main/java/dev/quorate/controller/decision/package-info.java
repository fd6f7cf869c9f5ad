/** What each subject's decisions are written against: commands, tasks, and where they are mounted. */
@NullMarked
package dev.quorate.controller.decision;

import org.jspecify.annotations.NullMarked;
