<?php
class Oven {
    function first($a) {
        helper($a);
        // HERE
        return "done";
    }

    function second() {
        return helper("b");
    }
}

function helper($a) {
    return $a;
}

function third() {
    return helper("c");
}
