/** What rules, destinations and templates are, and how they are read. Start at {@link RuleReader}. */
package io.o2lake.scheduler.rule;
