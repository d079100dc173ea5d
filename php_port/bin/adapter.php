<?php

declare(strict_types=1);

// The PHP port's side of docs/protocol.md.

use TokenWindow\Encoding;
use TokenWindow\Exception\TokenWindowException;

require __DIR__ . '/../autoload.php';

// A warning must end the run, not pass unseen or mix with the replies.
error_reporting(E_ALL);
set_error_handler(static fn (int $level, string $message): never => throw new ErrorException($message, 0, $level));
if (function_exists('ini_set')) {
    ini_set('display_errors', 'stderr');
    // A request is held whole, as text and again as arrays.
    ini_set('memory_limit', '2G');
}

$operations = require __DIR__ . '/operations.php';
$send = static fn (array $message): int => print(json_encode($message, JSON_THROW_ON_ERROR) . "\n");

$send([
    'protocol' => 1,
    'name' => 'php',
    'ops' => array_keys($operations),
    'encodings' => Encoding::available(),
    'versions' => ['php' => PHP_VERSION, 'pcre' => PCRE_VERSION_MAJOR . '.' . PCRE_VERSION_MINOR],
]);
while (($line = fgets(STDIN)) !== false) {
    $request = json_decode($line, true, flags: JSON_THROW_ON_ERROR);
    try {
        $reply = ['result' => $operations[$request['op']]($request['args'])];
    } catch (TokenWindowException $error) {
        $reply = ['error' => ['code' => $error->errorCode(), 'message' => $error->getMessage()]];
    } catch (TypeError $error) {
        $reply = ['error' => ['code' => 'invalid_argument', 'message' => $error->getMessage()]];
    }
    $send(['id' => $request['id']] + $reply);
}
