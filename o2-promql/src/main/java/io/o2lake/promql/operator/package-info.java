/** Binary operators. Two series <i>match</i> when they agree in the labels that {@code on} or {@code ignoring} leave. */
package io.o2lake.promql.operator;
