/*
 * The part of Spark SQL that Tidelog reads: expressions, column lists and statements.
 *
 * No parse tree is kept. Each rule returns its value through the methods of GrammarActions, so a
 * long IN list costs no more than its values. When you add to the grammar:
 * - Let a few tokens decide every choice. Looking past a whole expression is slow, and grows a
 *   cache that ANTLR never empties.
 * - Add each new keyword to the rule `keyword`, so that a column can still have that name.
 * - Put deeper() and shallower() around anything that recurses.
 */
grammar Sql;

options {
  caseInsensitive = true;
  superClass = GrammarActions;
}

// Given to a token by GrammarActions where its place decides what it is.
tokens { LEADING_NOT, FIRST_WHEN, NUMBER_SIGN }

// Statements

policyStatement returns [PolicySyntax value]
  : alterTable
    ( SET POLICY '(' RETENTION '=' policy {$value = new PolicySyntax($alterTable.table, $policy.value);}
    | UNSET POLICY '(' RETENTION ')' {$value = new PolicySyntax($alterTable.table, null);}
    ) ';'? EOF
  ;

policyHead : alterTable (SET | UNSET) POLICY ;

alterTable returns [List<String> table]
  : ALTER TABLE name {$table = $name.parts;}
  ;

// The column and the pattern may each stand inside the bracket or after it.
policy returns [PolicySyntax.Retention value] locals [String zone, List<String> on, String pattern]
  : minus='-'? count=(NUMBER | WORD) unit=WORD?
    (AT TIME ZONE STRING {$zone = policyText($STRING);})?
    (policyColumn[null] {$on = $policyColumn.value;})?
    (policyPattern[null] {$pattern = $policyPattern.value;})?
    ')'
    (policyColumn[$on] {$on = $policyColumn.value;})?
    (policyPattern[$pattern] {$pattern = $policyPattern.value;})?
    {$value = retention($minus, $count, $unit, $zone, $on, $pattern);}
  ;

policyColumn[List<String> earlier] returns [List<String> value = new ArrayList<>()]
    : ON {once($earlier, $ON);}
    ( COLUMN identifier {$value.add($identifier.value);}
    | COLUMNS '(' identifier {$value.add($identifier.value);} (',' identifier {$value.add($identifier.value);})* ')'
    )
  ;

policyPattern[String earlier] returns [String value]
  : WHERE {once($earlier, $WHERE);} PATTERN '=' STRING {$value = policyText($STRING);}
  ;

// Columns and types

wholeColumnList returns [List<ColumnSyntax> value]
  : (STRUCT '<' columns '>' | columns) EOF {$value = $columns.value;}
  ;

columns returns [List<ColumnSyntax> value = new ArrayList<>()]
  : column {$value.add($column.value);} (',' column {$value.add($column.value);})*
  ;

column returns [ColumnSyntax value]
@after {end(Phrase.COLUMN);}
  : identifier ':'? type (NOT NULL)? COMMENT?
    {$value = new ColumnSyntax($identifier.value, $type.value, $NOT == null, comment($COMMENT));}
  ;

type returns [TypeSyntax value]
@init {deeper(Nesting.TYPES);}
@after {shallower(Nesting.TYPES);}
  : WORD ('(' sizes+=NUMBER (',' sizes+=NUMBER)? ')')? {$value = namedType($WORD, $sizes);}
  | INTERVAL words+=WORD (words+=WORD words+=WORD)? {$value = intervalType($INTERVAL, $words);}
  | ARRAY '<' type '>' {$value = new TypeSyntax.ArrayOf($type.value);}
  | MAP '<' key=type ',' item=type '>' {$value = new TypeSyntax.MapOf($key.value, $item.value);}
  | STRUCT '<' columns '>' {$value = new TypeSyntax.StructOf($columns.value);}
  ;

// Expressions, from the loosest operator to the tightest

wholeExpression returns [Term value]
  : expression EOF {$value = $expression.value;}
  ;

expression returns [Term value] locals [List<Term> parts = new ArrayList<>()]
@after {end(Phrase.EXPRESSION);}
  : conjunction {$parts.add($conjunction.value);}
    (OR {count();} conjunction {$parts.add($conjunction.value);})*
    {$value = chain("or", $parts);}
  ;

conjunction returns [Term value] locals [List<Term> parts = new ArrayList<>()]
  : negation {$parts.add($negation.value);}
    (AND {count();} negation {$parts.add($negation.value);})*
    {$value = chain("and", $parts);}
  ;

// A NOT here covers the whole predicate. One inside a predicate covers only the next operand.
negation returns [Term value]
@init {retype(NOT, LEADING_NOT); retype(BANG, LEADING_NOT);}
  : LEADING_NOT {deeper(Nesting.OPERATORS);} inner=negation {shallower(Nesting.OPERATORS);}
    {$value = call("not", $inner.value);}
  | predicate {$value = $predicate.value;}
  ;

predicate returns [Term value]
  : comparison {$value = $comparison.value;}
    ( NOT? test[$value] {$value = negatedIf($NOT != null, $test.value);}
    | IS NOT? nullSafeTest[$value, $NOT != null] {$value = $nullSafeTest.value;}
    )?
  ;

test[Term subject] returns [Term value] locals [List<Term> terms]
  : BETWEEN low=comparison AND high=comparison
    {$value = call("between", $subject, $low.value, $high.value);}
  | IN {$terms = listOf($subject);} open candidate[$terms] (',' candidate[$terms])* close
    {$value = call("in", $terms);}
  | kind=(LIKE | ILIKE | RLIKE) sum {$terms = listOf($subject, $sum.value);}
    (ESCAPE sum {$terms.add($sum.value);})?
    {$value = call(lower($kind), $terms);}
  ;

candidate[List<Term> terms] locals [int counted]
@init {$counted = counted();}
  : expression {$terms.add(uncountedIfConstant($expression.value, $counted));}
  ;

nullSafeTest[Term subject, boolean not] returns [Term value]
  : NULL {$value = negatedIf($not, call("isnull", $subject));}
  | truth {$value = negatedIf($not, call("<=>", $subject, $truth.value));}
  | DISTINCT FROM comparison {$value = negatedIf(!$not, call("<=>", $subject, $comparison.value));}
  ;

comparison returns [Term value]
  : sum {$value = $sum.value;}
    ( op=('=' | '==' | '<=>' | '<>' | '!=' | '<' | '<=' | '>' | '>=') sum
      {$value = binary($op, $value, $sum.value);}
    )*
  ;

sum returns [Term value]
  : product {$value = $product.value;}
    (op=(PLUS | MINUS | '||') product {$value = binary($op, $value, $product.value);})*
  ;

product returns [Term value]
  : unary {$value = $unary.value;}
    (op=('*' | '/' | '%' | DIV) unary {$value = binary($op, $value, $unary.value);})*
  ;

unary returns [Term value]
@init {retypeSignOfNumber();}
  : op=(PLUS | MINUS | NOT | BANG)
    {deeper(Nesting.OPERATORS);} inner=unary {shallower(Nesting.OPERATORS);}
    {$value = call($op.type == PLUS ? "positive" : $op.type == MINUS ? "negative" : "not", $inner.value);}
  | primary {$value = $primary.value;}
    ( '::' type {$value = cast($value, $type.start);}
    | op=('[' | '&' | '|' | '^' | ':' | COLLATE) {refuse("the operator " + $op.text);}
    )*
  ;

primary returns [Term value]
  : literal {count(); $value = $literal.value;}
  | open expressions close {$value = bracketed($expressions.value);}
  | CAST_OPEN {deeper(Nesting.BRACKETS);} expression AS type
    {$value = cast($expression.value, $type.start);} close
  | choice {$value = $choice.value;}
  | EXTRACT open identifier FROM expressions close
    {$value = extract($identifier.value, $expressions.value);}
  | INTERVAL (STRING | MINUS NUMBER WORD | NUMBER) {refuse("an INTERVAL literal");}
  | operandName
    ( open (expressions)? close
      {$value = function($operandName.parts, $expressions.ctx == null ? List.of() : $expressions.value);}
    | {count(); $value = new Term.Name($operandName.parts);}
    )
  ;

expressions returns [List<Term> value = new ArrayList<>()]
  : expression {$value.add($expression.value);} (',' expression {$value.add($expression.value);})*
  ;

choice returns [Term value] locals [Term subject, List<Term> terms = new ArrayList<>()]
  : CASE {deeper(Nesting.BRACKETS); retype(WHEN, FIRST_WHEN);}
    (FIRST_WHEN | expression {$subject = $expression.value;} WHEN)
    branch[$subject, $terms] (WHEN branch[$subject, $terms])*
    (ELSE expression {$terms.add($expression.value);} | {$terms.add(new Term.Literal(null));})
    END {shallower(Nesting.BRACKETS); $value = call("if", $terms);}
  ;

branch[Term subject, List<Term> terms]
  : condition=expression THEN result=expression
    {$terms.add(condition($subject, $condition.value)); $terms.add($result.value);}
  ;

literal returns [Term value]
  : NUMBER_SIGN? digits=(NUMBER | FRACTION) {$value = number($NUMBER_SIGN, $digits);}
  | STRING {$value = string($STRING);}
  | WORD STRING {$value = typedString($WORD, $STRING);}
  | PREFIXED_STRING {$value = prefixedString($PREFIXED_STRING);}
  | truth {$value = $truth.value;}
  | NULL {$value = new Term.Literal(null);}
  ;

truth returns [Term value]
  : word=(TRUE | FALSE) {$value = new Term.Literal($word.type == TRUE);}
  ;

open : '(' {deeper(Nesting.BRACKETS);} ;

close : ')' {shallower(Nesting.BRACKETS);} ;

// Names

operandName returns [List<String> parts = new ArrayList<>()]
  : (WORD | QUOTED_NAME | NUMBERED_NAME | keyword) {addLastName($parts);} field[$parts]*
  | NUMBER {addLastName($parts);} field[$parts]+
  ;

name returns [List<String> parts = new ArrayList<>()]
  : nameToken {addLastName($parts);} field[$parts]*
  ;

field[List<String> parts]
  : (FIELD | FRACTION | '.' nameToken) {addLastName($parts);}
  ;

identifier returns [String value]
  : nameToken {$value = lastIdentifier();}
  ;

nameToken
  : WORD | QUOTED_NAME | NUMBERED_NAME | NUMBER | keyword | CASE | FALSE | NOT | NULL | TRUE
  ;

// These can name a column anywhere. The other five cannot start a name in an expression.
keyword
  : ALTER | AND | ARRAY | AS | AT | BETWEEN | COLLATE | COLUMN | COLUMNS | DISTINCT | DIV | ELSE | END
  | ESCAPE | EXTRACT | FROM | ILIKE | IN | INTERVAL | IS | LIKE | MAP | ON | OR | PATTERN | POLICY
  | RETENTION | RLIKE | SET | STRUCT | TABLE | THEN | TIME | UNSET | WHEN | WHERE | ZONE
  ;

// Tokens. The lexer sees ASCII alone: SourceText stands in for every other character.

ALTER : 'ALTER' ;
AND : 'AND' ;
ARRAY : 'ARRAY' ;
AS : 'AS' ;
AT : 'AT' ;
BETWEEN : 'BETWEEN' ;
CASE : 'CASE' ;
COLLATE : 'COLLATE' ;
COLUMN : 'COLUMN' ;
COLUMNS : 'COLUMNS' ;
DISTINCT : 'DISTINCT' ;
DIV : 'DIV' ;
ELSE : 'ELSE' ;
END : 'END' ;
ESCAPE : 'ESCAPE' ;
EXTRACT : 'EXTRACT' ;
FALSE : 'FALSE' ;
FROM : 'FROM' ;
ILIKE : 'ILIKE' ;
IN : 'IN' ;
INTERVAL : 'INTERVAL' ;
IS : 'IS' ;
LIKE : 'LIKE' ;
MAP : 'MAP' ;
NOT : 'NOT' ;
NULL : 'NULL' ;
ON : 'ON' ;
OR : 'OR' ;
PATTERN : 'PATTERN' ;
POLICY : 'POLICY' ;
RETENTION : 'RETENTION' ;
RLIKE : 'RLIKE' ;
SET : 'SET' ;
STRUCT : 'STRUCT' ;
TABLE : 'TABLE' ;
THEN : 'THEN' ;
TIME : 'TIME' ;
TRUE : 'TRUE' ;
UNSET : 'UNSET' ;
WHEN : 'WHEN' ;
WHERE : 'WHERE' ;
ZONE : 'ZONE' ;

PLUS : '+' ;
MINUS : '-' ;
BANG : '!' ;
CAST_OPEN : 'CAST' BLANK* '(' ;

// In a column's comment a backslash is an ordinary character.
COMMENT : 'COMMENT' BLANK* '\'' (~'\'' | '\'\'')* '\'' ;
STRING : '\'' (~['\\] | '\\' . | '\'\'')* '\'' | '"' (~["\\] | '\\' . | '""')* '"' ;
PREFIXED_STRING : [RX] ('\'' (~'\'' | '\'\'')* '\'' | '"' (~'"' | '""')* '"') ;

NUMBER : DIGIT+ ('.' DIGIT*)? NUMBER_END ;
FRACTION : '.' DIGIT+ NUMBER_END ;
WORD : [A-Z0-9_]+ ;
QUOTED_NAME : '`' (~'`' | '``')* '`' ;
// A name can start with digits. As the longest match wins, `a.1x` and `2024.x` hold no number.
FIELD : '.' WORD ;
NUMBERED_NAME : DIGIT+ '.' WORD ;

SPACE : (BLANK+ | '--' ~'\n'*) -> skip ;
BLOCK_COMMENT : '/*' .*? '*/' -> skip ;

// No rule takes these, so the parser reports them.
UNCLOSED : '/*' | ['"`] ;
UNKNOWN : . ;

fragment NUMBER_END : ('E' [+-]? DIGIT DIGIT? DIGIT?)? ('BD' | [LSYDF])? ;
fragment DIGIT : [0-9] ;
fragment BLANK : [ \t-\r\u001C-\u001F] ;
