/** Text to tree and back. {@link io.o2lake.promql.syntax.Parser} gives only trees whose types fit. */
package io.o2lake.promql.syntax;
