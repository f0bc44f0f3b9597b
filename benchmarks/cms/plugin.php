<?php
// WordPress must neither call home nor send mail.
add_filter('pre_http_request', fn () => new WP_Error('offline', 'This site is offline'));
add_filter('pre_wp_mail', '__return_false');

add_filter('language_attributes', fn () => 'lang="de-DE"');

// What a school's plug-ins add: a type of post and a field that only the API shows.
add_action('init', function () {
    register_post_type('aushang', ['public' => false, 'show_in_rest' => true, 'rest_namespace' => 'schule/v1']);
    register_post_meta('post', 'ansprechperson', ['show_in_rest' => true, 'single' => true]);
});
