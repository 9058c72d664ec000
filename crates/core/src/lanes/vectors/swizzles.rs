//! Every choice and order of a vector's components, as GLSL's `v.zyx`.

use super::types::{Vec2s, Vec3s, Vec4s};

/// Which component the letter at `position` in a swizzle's name stands for.
const fn axis(name: &str, position: usize) -> usize {
    match name.as_bytes()[position] {
        b'x' => 0,
        b'y' => 1,
        b'z' => 2,
        _ => 3,
    }
}

macro_rules! swizzles {
    ([$($vector:ident)*] Vec2s $twos:tt Vec3s $threes:tt Vec4s $fours:tt) => {$(
        /// Swizzles.
        impl $vector {
            swizzles!(@methods Vec2s [0 1] $twos);
            swizzles!(@methods Vec3s [0 1 2] $threes);
            swizzles!(@methods Vec4s [0 1 2 3] $fours);
        }
    )*};
    (@methods $output:ident $positions:tt { $($name:ident)* }) => {$(
        swizzles!(@method $output $positions $name);
    )*};
    (@method $output:ident [$($position:literal)*] $name:ident) => {
        /// The components that the name spells.
        #[inline(always)]
        pub fn $name(self) -> $output {
            $output::new($(self[const { axis(stringify!($name), $position) }]),*)
        }
    };
}

swizzles! {
    [Vec2s Vec3s Vec4s]
    Vec2s {
        xx xy yx yy
    }
    Vec3s {
        xxx xxy xyx xyy yxx yxy yyx yyy
    }
    Vec4s {
        xxxx xxxy xxyx xxyy xyxx xyxy xyyx xyyy yxxx yxxy yxyx yxyy yyxx yyxy yyyx yyyy
    }
}

swizzles! {
    [Vec3s Vec4s]
    Vec2s {
        xz yz zx zy zz
    }
    Vec3s {
        xxz xyz xzx xzy xzz yxz yyz yzx yzy yzz zxx zxy zxz zyx zyy zyz zzx zzy zzz
    }
    Vec4s {
        xxxz xxyz xxzx xxzy xxzz xyxz xyyz xyzx xyzy xyzz xzxx xzxy xzxz xzyx xzyy xzyz xzzx xzzy
        xzzz yxxz yxyz yxzx yxzy yxzz yyxz yyyz yyzx yyzy yyzz yzxx yzxy yzxz yzyx yzyy yzyz yzzx
        yzzy yzzz zxxx zxxy zxxz zxyx zxyy zxyz zxzx zxzy zxzz zyxx zyxy zyxz zyyx zyyy zyyz zyzx
        zyzy zyzz zzxx zzxy zzxz zzyx zzyy zzyz zzzx zzzy zzzz
    }
}

swizzles! {
    [Vec4s]
    Vec2s {
        xw yw zw wx wy wz ww
    }
    Vec3s {
        xxw xyw xzw xwx xwy xwz xww yxw yyw yzw ywx ywy ywz yww zxw zyw zzw zwx zwy zwz zww wxx wxy
        wxz wxw wyx wyy wyz wyw wzx wzy wzz wzw wwx wwy wwz www
    }
    Vec4s {
        xxxw xxyw xxzw xxwx xxwy xxwz xxww xyxw xyyw xyzw xywx xywy xywz xyww xzxw xzyw xzzw xzwx
        xzwy xzwz xzww xwxx xwxy xwxz xwxw xwyx xwyy xwyz xwyw xwzx xwzy xwzz xwzw xwwx xwwy xwwz
        xwww yxxw yxyw yxzw yxwx yxwy yxwz yxww yyxw yyyw yyzw yywx yywy yywz yyww yzxw yzyw yzzw
        yzwx yzwy yzwz yzww ywxx ywxy ywxz ywxw ywyx ywyy ywyz ywyw ywzx ywzy ywzz ywzw ywwx ywwy
        ywwz ywww zxxw zxyw zxzw zxwx zxwy zxwz zxww zyxw zyyw zyzw zywx zywy zywz zyww zzxw zzyw
        zzzw zzwx zzwy zzwz zzww zwxx zwxy zwxz zwxw zwyx zwyy zwyz zwyw zwzx zwzy zwzz zwzw zwwx
        zwwy zwwz zwww wxxx wxxy wxxz wxxw wxyx wxyy wxyz wxyw wxzx wxzy wxzz wxzw wxwx wxwy wxwz
        wxww wyxx wyxy wyxz wyxw wyyx wyyy wyyz wyyw wyzx wyzy wyzz wyzw wywx wywy wywz wyww wzxx
        wzxy wzxz wzxw wzyx wzyy wzyz wzyw wzzx wzzy wzzz wzzw wzwx wzwy wzwz wzww wwxx wwxy wwxz
        wwxw wwyx wwyy wwyz wwyw wwzx wwzy wwzz wwzw wwwx wwwy wwwz wwww
    }
}
