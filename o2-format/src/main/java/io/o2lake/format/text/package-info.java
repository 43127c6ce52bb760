/**
 * What {@code match_all} means. A <em>token</em> is a run of letters and digits, or one CJK character. The
 * <em>terms</em> of a token are the token itself and its camelCase parts, with case folded. {@link
 * io.o2lake.format.text.TextQuery#matches} defines every answer; an index may only make it faster.
 */
package io.o2lake.format.text;
